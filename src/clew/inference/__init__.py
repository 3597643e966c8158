"""What do the models say?"""
