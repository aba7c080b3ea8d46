"""A course's notebooks and files as learners get them, which every command starts from."""
