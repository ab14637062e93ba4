//! Headless games, the sandbox and discovery, through the real executable.
