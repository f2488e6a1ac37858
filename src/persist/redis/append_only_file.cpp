#include "persist/redis/append_only_file.h"

#include <boost/interprocess/file_mapping.hpp>
#include <boost/interprocess/mapped_region.hpp>
#include <charconv>
#include <fstream>
#include <vector>

#include "base/error.h"
#include "base/log.h"

namespace ringside {
namespace {

/// Reads the commands of an append-only file, more strictly than Redis does. Redis takes a damaged length for
/// the end of the file, and then drops everything after it.
class CommandScanner {
public:
    enum class Result : std::uint8_t { whole, cut_short, damaged };

    explicit CommandScanner(std::string_view text) : size_(text.size()), rest_(text) {}

    Result scan() {
        while (!rest_.empty()) {
            const Result result = rest_.front() == '#' ? skip_annotation() : read_command();
            if (result != Result::whole) return result;
            if (!is_in_transaction_) whole_bytes_ = size_ - rest_.size();
        }
        return is_in_transaction_ ? Result::cut_short : Result::whole;
    }

    /// Up to the end of the last whole command or transaction.
    [[nodiscard]] std::size_t whole_bytes() const { return whole_bytes_; }

private:
    static constexpr std::string_view line_end = "\r\n";

    Result skip_annotation() {
        rest_.remove_prefix(std::min(rest_.find_first_of(std::string_view{"\r\0", 2}), rest_.size()));
        return expect(line_end);
    }

    Result read_command() {
        std::size_t count = 0;
        Result result = read_header("*", count);
        std::string_view word;
        for (std::size_t index = 0; index < count && result == Result::whole; ++index)
            result = read_word(word);
        if (result != Result::whole || count > 1) return result;
        if (count == 0) return Result::damaged;
        // Redis may have appended after a torn transaction. It loads such a file, so two MULTIs are legal.
        if (word == "MULTI" || word == "EXEC") is_in_transaction_ = word == "MULTI";
        return result;
    }

    Result read_word(std::string_view& word) {
        std::size_t length = 0;
        if (const Result result = read_header("$", length); result != Result::whole) return result;
        if (length >= rest_.size() && holds_a_command(rest_)) return Result::damaged;
        word = rest_.substr(0, length);
        rest_.remove_prefix(word.size());
        return expect(line_end);
    }

    Result read_header(std::string_view type, std::size_t& number) {
        if (const Result result = expect(type); result != Result::whole) return result;
        if (rest_.empty()) return Result::cut_short;
        const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), number);
        if (error != std::errc{}) return Result::damaged;
        rest_ = {end, rest_.end()};
        return expect(line_end);
    }

    Result expect(std::string_view text) {
        if (!rest_.starts_with(text)) return text.starts_with(rest_) ? Result::cut_short : Result::damaged;
        rest_.remove_prefix(text.size());
        return Result::whole;
    }

    /// A word that runs to the end of the file but holds further commands has a damaged length.
    static bool holds_a_command(std::string_view word) {
        constexpr std::string_view start = "\r\n*";
        for (auto at = word.find(start); at != std::string_view::npos; at = word.find(start, at + 1)) {
            const std::size_t after_count = word.find_first_not_of("0123456789", at + start.size());
            if (after_count != std::string_view::npos && word.substr(after_count).starts_with("\r\n$"))
                return true;
        }
        return false;
    }

    std::size_t size_;
    std::string_view rest_;
    std::size_t whole_bytes_ = 0;
    bool is_in_transaction_ = false;
};

/// The files of commands, oldest first. The snapshot before them has a checksum, which Redis checks.
std::vector<std::filesystem::path> incremental_files(const std::filesystem::path& manifest) {
    std::vector<std::filesystem::path> files;
    std::ifstream lines{manifest};
    // Such as "file appendonly.aof.1.incr.aof seq 1 type i". Redis refuses a manifest that is damaged.
    for (std::string line; std::getline(lines, line);) {
        constexpr std::string_view label = "file ";
        if (!line.starts_with(label) || line.find(" type i") == std::string::npos) continue;
        const std::string name = line.substr(label.size(), line.find(' ', label.size()) - label.size());
        files.push_back(manifest.parent_path() / name);
    }
    return files;
}

struct Soundness {
    std::size_t whole_bytes = 0;
    bool is_damaged = false;
};

Soundness examine_commands(const std::filesystem::path& file) try {
    namespace ipc = boost::interprocess;
    const ipc::mapped_region mapped{ipc::file_mapping{file.c_str(), ipc::read_only}, ipc::read_only};
    const std::string_view text{static_cast<const char*>(mapped.get_address()), mapped.get_size()};
    // A whole command never ends in a zero.
    CommandScanner scanner{text.substr(0, text.find_last_not_of('\0') + 1)};
    const bool is_damaged = scanner.scan() == CommandScanner::Result::damaged;
    return {scanner.whole_bytes(), is_damaged};
} catch (const boost::interprocess::interprocess_exception& error) {
    throw Failure{fmt::format("cannot read {}: {}", file.string(), error.what())};
}

}  // namespace

void repair_append_only_file(const std::filesystem::path& folder) {
    const std::filesystem::path manifest = folder / "appendonlydir/appendonly.aof.manifest";
    const std::vector<std::filesystem::path> files = incremental_files(manifest);
    for (const std::filesystem::path& file : files) {
        std::error_code missing;
        const std::uintmax_t size = std::filesystem::file_size(file, missing);
        // Redis refuses to start without a file that the manifest names.
        if (missing || size == 0) continue;
        const Soundness found = examine_commands(file);
        if (found.whole_bytes == size) continue;
        if (found.is_damaged || file != files.back()) {
            throw Failure{fmt::format(
                "{} is damaged after byte {} of {}, and confirmed writes may follow the damage. Restore a "
                "backup. Or, to give up all that follows, copy the folder and run: truncate --size {} {}",
                file.string(), found.whole_bytes, size, found.whole_bytes, file.string())};
        }
        std::filesystem::resize_file(file, found.whole_bytes);
        log::warning("{} ended in {} bytes of a write that was never finished or confirmed; they are cut off",
                     file.string(), size - found.whole_bytes);
    }
}

}  // namespace ringside
