"""How does an agent reach Clew over MCP?"""
