"""Which tool of the graph answers this question, if any does?"""
