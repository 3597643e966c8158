"""What are the words, sentences and names in this string?"""
