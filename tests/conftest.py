def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="also run the long fault tests")
    parser.addoption("--seed", type=int, help="repeat a fault test's faults and choices")
