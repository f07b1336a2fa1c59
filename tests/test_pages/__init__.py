"""The pages, end to end. They are a package so that one browser and one server serve them all."""
