"""Which tool next, is this enough, and what is the answer?"""
