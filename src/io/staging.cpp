#include "io/staging.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "core/error.hpp"

namespace auricle::io {
namespace {

constexpr std::string_view kStagingPrefix = ".partial-";

/// Without waiting, so that the many files of an XDMF recording go to the disk together.
void begin_flush(const Path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return;
  sync_file_range(file, 0, 0, SYNC_FILE_RANGE_WRITE);
  close(file);
}

/// NFS may tell of a full disk only now. Some file systems cannot flush a folder.
void flush_to_disk(const Path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const int error = file < 0 || fsync(file) != 0 ? errno : 0;
  if (file >= 0) close(file);
  const bool is_unsupported = (error == EINVAL || error == EACCES) && is_directory(path);
  if (error != 0 && !is_unsupported) {
    throw std::system_error(error, std::generic_category(), path.string());
  }
}

bool is_open_as(int file, const Path& path) {
  struct stat opened{};
  struct stat named{};
  return fstat(file, &opened) == 0 && stat(path.c_str(), &named) == 0 &&
         opened.st_ino == named.st_ino;
}

/// Returns `path`.
Path with_parents(Path path) {
  create_directories(path.parent_path());
  return path;
}

void link_or_copy(const Path& from, const Path& to) {
  if (link(from.c_str(), to.c_str()) != 0) copy_file(from, to);
}

}  // namespace

Staging::Staging(const Path& folder, std::string_view name, const Path& subject)
    : folder_(absolute(folder)), home_(folder_ / fmt::format("{}{}", kStagingPrefix, name)) {
  try {
    lock(subject);
    settle();
    create_directory(path());
  } catch (const std::system_error& failure) {
    release();
    const std::string cause = failure.code().message();
    if (failure.code().value() == ENOSPC || failure.code().value() == EDQUOT) {
      throw std::runtime_error(fmt::format("{}: {}", subject.string(), cause));
    }
    throw InputError(subject.string(), "cannot write here: " + cause);
  }
}

Staging::~Staging() {
  try {
    settle();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next one tries again.
  }
  release();
}

/// The system drops the lock of a process that dies, which tells its leavings from live work.
/// Where the file system has no locks, making the lock's file is the claim.
void Staging::lock(const Path& subject) {
  const Path name = home_ / "lock";
  // The last holder may be removing it meanwhile.
  for (int tries_left = 100; lock_ < 0; --tries_left) {
    made_folder_ = create_directories(folder_) || made_folder_;
    const auto open_lock = [&](int how) {
      return open(name.c_str(), O_RDWR | O_CLOEXEC | how, 0666);
    };
    int file =
        mkdir(home_.c_str(), 0777) == 0 || errno == EEXIST ? open_lock(O_CREAT | O_EXCL) : -1;
    const bool is_first = file >= 0;
    if (!is_first && errno == EEXIST) file = open_lock(0);
    if (file < 0 && errno == ENOENT && tries_left > 0) continue;
    if (file < 0) throw std::system_error(errno, std::generic_category());
    const int error = flock(file, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
    const bool is_ours = error == 0 || (is_first && error != EWOULDBLOCK);
    if (is_ours && is_open_as(file, name)) {
      lock_ = file;
      return;
    }
    close(file);
    if (is_ours) continue;
    throw InputError(subject.string(), "another run is writing here",
                     error == EWOULDBLOCK ? "wait for it, or choose another output"
                                          : "if it was killed, delete " + name.string());
  }
}

void Staging::release() {
  if (lock_ >= 0) {
    unlink((home_ / "lock").c_str());
    close(lock_);
  }
  rmdir(home_.c_str());
  if (made_folder_) rmdir(folder_.c_str());
}

void Staging::publish(const Names& obsolete) const {
  const Names fresh = files_under(path());
  for (const Path& name : fresh) begin_flush(path() / name);
  for (const Path& name : fresh) flush_to_disk(path() / name);
  if (fresh.size() == 1 && obsolete.empty()) {
    rename(path() / *fresh.begin(), with_parents(folder_ / *fresh.begin()));
  } else {
    flush_to_disk(path());
    switch_over(fresh, obsolete);
    settle();
  }
  flush_to_disk(folder_);
}

void Staging::switch_over(const Names& fresh, const Names& obsolete) const {
  const Path current = home_ / "current";
  if (symlink("old", current.c_str()) != 0) {
    // With no links, all the old files leave before any new one comes.
    for (const Path& name : obsolete) rename(folder_ / name, with_parents(home_ / "old" / name));
    rename(path(), current);
    return;
  }
  const auto put_link = [&](const Path& text, const Path& place) {
    create_symlink(text, home_ / "link");
    rename(home_ / "link", place);
  };
  for (const Path& name : obsolete) {
    link_or_copy(folder_ / name, with_parents(home_ / "old" / name));
    put_link(link_text(name), folder_ / name);
  }
  for (const Path& name : fresh) {
    if (!obsolete.contains(name)) create_symlink(link_text(name), with_parents(folder_ / name));
  }
  put_link("new", current);
}

/// Moves the current files, old or new, into the folder and removes the others. It can be cut short
/// at any point and run again.
void Staging::settle() const {
  const Path old = home_ / "old";
  const Path current = home_ / "current";
  const Path source = exists(current) ? current : old;
  Names all = files_under(old);
  all.merge(files_under(path()));
  for (const Path& name : files_under(source)) {
    if (is_our_link(name) || !is_taken(folder_ / name)) {
      rename(source / name, with_parents(folder_ / name));
    }
  }
  for (const Path& name : all) {
    if (is_our_link(name)) remove(folder_ / name);
    if (name.has_parent_path()) rmdir((folder_ / name.parent_path()).c_str());  // If it is empty.
  }
  for (const Path& rest : {old, path(), home_ / "link", current}) remove_all(rest);
}

Path Staging::link_text(const Path& name) const {
  return (home_ / "current" / name).lexically_relative((folder_ / name).parent_path());
}

bool Staging::is_our_link(const Path& name) const {
  return is_symlink(folder_ / name) && read_symlink(folder_ / name) == link_text(name);
}

bool Staging::is_hidden(const Path& entry) {
  return entry.filename().string().starts_with(kStagingPrefix);
}

Staging::Names files_under(const Path& folder) {
  if (!exists(folder)) return {};
  Staging::Names names;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (!entry.is_directory()) names.insert(entry.path().lexically_relative(folder));
  }
  return names;
}

bool is_taken(const Path& path) { return exists(symlink_status(path)); }

}  // namespace auricle::io
