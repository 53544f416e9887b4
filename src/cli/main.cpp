#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>

#include "cli/program.hpp"
#include "cli/terminal.hpp"

namespace {

enum ExitStatus { kFailed = 1, kBadInput = 2, kInterrupted = 130 };

std::atomic<bool> stop_signalled = false;

void request_stop(int signal) {
  stop_signalled = true;
  std::signal(signal, SIG_DFL);  // A second one ends the program at once.
}

int fail(ExitStatus status, std::string cause) {
  std::ranges::replace_if(cause, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  std::fprintf(stderr, "auricle: %s\n", cause.c_str());
  return status;
}

std::string run(const std::vector<std::string>& words) {
  auricle::cli::Terminal terminal([](std::string_view text) { fmt::print(stderr, "{}", text); },
                                  isatty(STDERR_FILENO) != 0);
  auricle::Progress progress = terminal.progress();
  progress.stop_requested = [] { return stop_signalled.load(); };
  std::signal(SIGINT, request_stop);
  std::signal(SIGTERM, request_stop);
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size is then an error that we clean up after.
  return auricle::cli::execute(words, progress).summary;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    fmt::print("{}", run({argv + 1, argv + argc}));
    if (std::fflush(stdout) != 0) return fail(kFailed, "cannot write to standard output");
  } catch (const auricle::InputError& error) {
    return fail(kBadInput, error.what());
  } catch (const auricle::cli::UsageError& error) {
    return fail(kBadInput, error.what());
  } catch (const auricle::Interrupted& error) {
    return fail(kInterrupted, error.what());
  } catch (const std::bad_alloc&) {
    return fail(kFailed, "out of memory");
  } catch (const std::exception& error) {
    return fail(kFailed, error.what());
  }
}
