from tests.client.kit.author import working_folder  # noqa: F401 (a fixture)
