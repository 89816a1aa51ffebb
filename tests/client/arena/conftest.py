from tests.client.kit.author import desk  # noqa: F401 (a fixture)
