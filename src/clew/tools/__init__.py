"""Which typed operations exist?"""
