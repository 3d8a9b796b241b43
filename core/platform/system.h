#pragma once

#include <filesystem>

// Everything that differs between operating systems.

namespace shears {

/// Waits until a closed file's content is on the disk.
bool flushToDisk(const std::filesystem::path& file);

/// Counted from the start of the process, so that loading its libraries is included.
double millisecondsSinceStart();

bool errorStreamIsTerminal();

/// For a child process, which may have been started while a library had a pipe open and waits for its end to close:
/// D-Bus does so as Qt starts, and the window would never appear. Keeps the three standard streams.
void closeInheritedFiles();

/// Whether copied commands should be quoted for PowerShell rather than for a POSIX shell.
bool usesWindowsShell();

} // namespace shears
