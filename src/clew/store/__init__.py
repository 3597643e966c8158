"""Where does the index live?"""
