"""What do these Word, PowerPoint and Excel files say?"""
