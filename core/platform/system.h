#pragma once

#include <filesystem>
#include <memory>

// Everything that differs between operating systems.

namespace shears {

/// Waits until a closed file's content, or a folder's list of files, is on the disk.
bool flushToDisk(const std::filesystem::path& file);
/// Lets the disk begin on what has been written so far, where the system can, so that a later flush waits less.
void startFlushing(const std::filesystem::path& file);
/// Does that for the whole file system that holds a folder, where the system can, and tells whether it did.
bool flushFileSystem(const std::filesystem::path& folder);

/// Locks a folder against other holders of this lock, until the result is dropped or the process ends. The result is
/// null while another holds it.
std::shared_ptr<void> tryLockFolder(const std::filesystem::path& folder);

/// Whether two files belong to the same group of users. Permissions for the group mean something else if they do not.
bool haveSameGroup(const std::filesystem::path& a, const std::filesystem::path& b);

/// Gives the absolute path without `.` and `..`, by its spelling alone.
std::filesystem::path normalAbsolutePath(const std::filesystem::path& path);
/// Gives the absolute path with every link followed, or an empty one if the file is not there.
std::filesystem::path canonicalPath(const std::filesystem::path& path);

/// Whether one part of a path means a file of just that name. On Windows it may mean a drive, a device or a stream.
bool isOrdinaryName(const std::filesystem::path& name);

/// Whether another program has a file open in a way that keeps it from being read or replaced, as on Windows.
bool isOpenElsewhere(const std::filesystem::path& file);

/// Lifts Windows' limit of 260 characters in a path, for this process.
void allowLongPaths();

/// Counted from the start of the process, so that loading its libraries is included.
double millisecondsSinceStart();

/// Replaces the arguments of `main` on Windows, where they come in the user's code page and lack what it cannot spell.
void makeArgumentsUtf8(int& argc, char**& argv);

/// It is empty if the environment names none.
std::filesystem::path homeFolder();

/// Until the result is dropped, C libraries take text for UTF-8 on this thread, whatever the user's locale is.
std::shared_ptr<void> useUtf8Locale();

bool errorStreamIsTerminal();

/// For a program with a window, which Windows starts without standard streams: it then prints to the console that it
/// was started from, or to nowhere.
void attachToConsole();

/// Keeps line ends in the standard input and output as they are.
void useBinaryStreams();

/// False where a window would need a display server, and the environment names none.
bool hasDisplay();

/// From now on, a request to end the process is only noted, and a write past the limit on a file's size only fails.
void deferInterruptions();
bool wasInterrupted();

/// For a child process, which may have been started while a library had a pipe open and waits for its end to close:
/// D-Bus does so as Qt starts, and the window would never appear. Keeps the three standard streams.
void closeInheritedFiles();

/// Whether copied commands should be quoted for PowerShell rather than for a POSIX shell.
bool usesWindowsShell();

} // namespace shears
