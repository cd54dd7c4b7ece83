#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <foldwise/detail/files/write_file.hpp>
#include <thread>

#include "support/errors.hpp"
#include "support/scratch_folder.hpp"

namespace write_file_test {

using namespace support;
namespace fs = std::filesystem;

void save(const fs::path& path, std::string_view contents) { fw::detail::write_file("save", path, contents); }

std::string failure(const fs::path& path, std::string_view contents = "new") {
  return thrown_message<std::system_error>([&] { save(path, contents); });
}

std::string text_of(std::errc cause) { return std::make_error_code(cause).message(); }

TEST_CASE("write_file creates and replaces, byte for byte, and leaves nothing else") {
  const ScratchFolder folder;
  const std::string name(255, 'n');
  for (const std::string& contents : {std::string("a\0b\r\n\xFF", 6), std::string("short"), std::string()}) {
    save(folder / name, contents);
    CHECK(folder.read(name) == contents);
    CHECK(folder.entries() == 1);
  }
}

TEST_CASE("write_file names the path and the cause of a failure") {
  const ScratchFolder folder;
  check_mentions(failure(folder / "absent/a.txt"),
                 {"save: cannot write", "absent/a.txt", text_of(std::errc::no_such_file_or_directory)});
  fs::create_directory(folder / "inner");
  check_mentions(failure(folder / "inner"), {"inner", text_of(std::errc::is_a_directory)});
  fs::create_symlink("loop", folder / "loop");
  check_mentions(failure(folder / "loop"), {"loop", text_of(std::errc::too_many_symbolic_link_levels)});
  check_rejects([] { save("", "new"); }, {"save: the path is empty"});
  check_rejects([&] { save(folder / std::string("a\0b", 3), "new"); }, {"null character"});
  CHECK(folder.entries() == 2);
}

TEST_CASE("a write that fails half way leaves the old file whole, and no litter") {
  const ScratchFolder folder;
  save(folder / "model", "old");
  rlimit before{};
  REQUIRE(getrlimit(RLIMIT_FSIZE, &before) == 0);
  const rlimit small{100, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const std::string message = failure(folder / "model", std::string(1000, 'x'));
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  check_mentions(message, {"model", text_of(std::errc::file_too_large)});
  CHECK(folder.read("model") == "old");
  CHECK(folder.entries() == 1);
}

TEST_CASE("write_file writes through symbolic links and keeps permissions") {
  const ScratchFolder folder;
  fs::create_directory(folder / "inner");
  fs::create_symlink("inner/second", folder / "first");
  fs::create_symlink("../file", folder / "inner/second");
  save(folder / "first", "created");
  CHECK(folder.read("file") == "created");

  const fs::perms unusual = fs::perms::owner_all | fs::perms::group_read;
  fs::permissions(folder / "file", unusual);
  save(folder / "first", "replaced");
  CHECK(folder.read("file") == "replaced");
  CHECK(fs::is_symlink(folder / "first"));
  CHECK(fs::status(folder / "file").permissions() == unusual);

  if (geteuid() != 0) {  // The superuser may write to any file.
    fs::permissions(folder / "file", fs::perms::owner_read);
    check_mentions(failure(folder / "file"), {text_of(std::errc::permission_denied)});
    CHECK(folder.read("file") == "replaced");
  }
}

TEST_CASE("write_file feeds a pipe instead of replacing it") {
  const ScratchFolder folder;
  REQUIRE(mkfifo((folder / "pipe").c_str(), 0600) == 0);
  const int reader = open((folder / "pipe").c_str(), O_RDONLY | O_NONBLOCK);
  save(folder / "pipe", "through");
  std::string received(7, ' ');
  CHECK(read(reader, received.data(), received.size()) == 7);
  close(reader);
  CHECK(received == "through");
  CHECK(fs::is_fifo(folder / "pipe"));
}

TEST_CASE("/dev/stdout takes its place among the other output, also when that goes to a file") {
  const ScratchFolder folder;
  std::fflush(stdout);
  const int original = dup(STDOUT_FILENO);
  const int log = open((folder / "log").c_str(), O_WRONLY | O_CREAT, 0600);
  dup2(log, STDOUT_FILENO);
  std::fputs("before ", stdout);
  const std::string message = failure("/dev/stdout", "picture");
  std::fputs(" after", stdout);
  std::fflush(stdout);
  dup2(original, STDOUT_FILENO);
  close(original);
  close(log);
  CAPTURE(message);
  CHECK(folder.read("log") == "before picture after");
}

TEST_CASE("writers of one file do not mix their contents", "[threads]") {
  const ScratchFolder folder;
  const std::string first(50'000, 'a');
  const std::string second(30'000, 'b');
  std::thread other([&] {
    for (int i = 0; i < 10; ++i) save(folder / "file", first);
  });
  for (int i = 0; i < 10; ++i) {
    save(folder / "file", second);
    const std::string seen = folder.read("file");
    CHECK((seen == first || seen == second));
  }
  other.join();
  CHECK(folder.entries() == 1);
}

}  // namespace write_file_test
