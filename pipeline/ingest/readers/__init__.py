"""One module a publisher, turning its bytes into typed frames."""
