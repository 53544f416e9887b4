// VTK runs as a program of its own. It crashes on some damaged files, keeps global state, would
// clash with a Python session's VTK, and would triple the time that every command takes to start.

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <memory>

#include "core/error.hpp"
#include "io/mesh/vtk/message.hpp"

namespace auricle::io {
namespace {

constexpr std::string_view kVtkProgram = "auricle-vtk";

/// It lies beside the library that holds this code, beside the command, or on the PATH.
Path find_vtk_program() {
  Dl_info library{};
  dladdr(kVtkProgram.data(), &library);
  std::error_code unknown;
  const Path command = std::filesystem::read_symlink("/proc/self/exe", unknown);
  for (const Path& binary :
       {command, Path(library.dli_fname != nullptr ? library.dli_fname : "")}) {
    Path program = binary.parent_path() / kVtkProgram;
    if (binary.has_parent_path() && exists(program, unknown)) return program;
  }
  return kVtkProgram;
}

/// The program at work on a mesh. `words` are its name, the mesh and the extension.
class VtkProcess {
 public:
  explicit VtkProcess(std::array<const char*, 4> words) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category());
    fcntl(ends[0], F_SETPIPE_SZ, 1 << 20);  // The two programs then take fewer turns.
    output_.reset(fdopen(ends[0], "rb"));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    const int error =
        posix_spawnp(&id_, words[0], &actions, nullptr, const_cast<char**>(words.data()), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (error == ENOENT) {
      throw InputError(words[1], fmt::format("this format needs the program {}", words[0]),
                       "build with AURICLE_WITH_VTK, or give a .msh or .pts file");
    }
    if (error != 0) throw std::system_error(error, std::generic_category(), words[0]);
  }
  VtkProcess(const VtkProcess&) = delete;
  VtkProcess& operator=(const VtkProcess&) = delete;
  ~VtkProcess() { wait(); }

  [[nodiscard]] std::FILE* output() const { return output_.get(); }

  /// Returns the signal that ended it, or 0.
  int wait() {
    if (!output_) return 0;
    output_.reset();
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(id_, &status, 0));
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  }

 private:
  pid_t id_ = 0;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> output_{nullptr, std::fclose};
};

}  // namespace

MeshContents read_through_vtk(const Path& path, const std::string& extension) {
  require_whole_vtk_file(read_file(path), extension, path.string());
  const Path program = find_vtk_program();
  VtkProcess reader({program.c_str(), path.c_str(), extension.c_str(), nullptr});
  VtkMessage message;
  const bool whole = pass_message(message, std::fread, reader.output());
  const bool disturbed = std::ferror(reader.output()) != 0 && errno == EINTR;
  const int signal = reader.wait();
  if (whole && message.error.empty()) return std::move(message.contents);
  if (whole) throw InputError(path.string(), message.error);
  if (disturbed || signal == SIGINT || signal == SIGTERM) throw Interrupted();
  if (signal == 0) throw std::runtime_error(program.string() + " did not run");
  throw InputError(path.string(), "VTK crashed or hung on this file, so it is probably damaged",
                   "save or copy it again");
}

}  // namespace auricle::io
