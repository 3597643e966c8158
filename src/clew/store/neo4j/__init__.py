"""How is a project kept on a Neo4j server?"""
