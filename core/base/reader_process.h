#pragma once

#include "core/base/isolation.h"

#include <cstdio>
#include <vector>

/// What IsolatedReader needs of the operating system. POSIX and Windows each have a source file for it.
namespace understudy::isolation {

/// A command line in UTF-8. The first word is the program.
using Words = std::vector<std::string>;

/// This process's own, with a name by which its program can be started again from any folder.
Words ownWords(int argc, char** argv);

/// A child that waits rather than works gets this many times its processor time by the clock.
constexpr int patience = 10;

/// For a child: makes it end when it has used its allowance, and discards what it prints. Returns the stream that its
/// parent receives.
std::FILE* confine(const Allowance& allowance);

/// A child process, which ends with this object at the latest.
class Child {
public:
    /// Throws std::system_error when it cannot be started.
    Child(const Words& words, const Allowance& allowance);
    ~Child();
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;

    /// False when the child ends or falls silent first.
    bool receive(char* bytes, std::size_t size);
    /// Ends the child, and tells whether its time had been up.
    bool ranOutOfTime();

private:
#ifdef _WIN32
    void* process_ = nullptr;
    void* source_ = nullptr;
#else
    void finish();

    int patienceMs_;
    int id_ = 0;
    int source_ = -1;
    int status_ = 0;
    bool silent_ = false;
#endif
};

} // namespace understudy::isolation
