"""Getting the compiler, and building with PlatformIO."""
