"""What does this name stand for, what is joined to it, and when was that true?"""
