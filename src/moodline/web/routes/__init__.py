"""The routes, a module a subject. Each is a thin caller of the layers below."""
