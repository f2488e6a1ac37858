#include "supervisor/settings.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <csignal>
#include <fstream>

#include "base/background.h"
#include "base/error.h"
#include "base/log.h"

namespace ringside {
namespace {

namespace fs = std::filesystem;

constexpr const char* config_name = "config.toml";
constexpr const char* flags_name = "flagged-keys";
constexpr const char* source_name = "source";

fs::path folder_of(const RunDirectory& run) { return run.path() / "settings"; }

/// Whoever follows or changes a link holds this lock, so no version is removed under a reader.
Descriptor lock_links(const RunDirectory& run) { return lock_path(folder_of(run)); }

/// Empty if there is no such link.
fs::path version_behind(const RunDirectory& run, const std::string& link) {
    std::error_code missing;
    const fs::path name = fs::read_symlink(folder_of(run) / link, missing);
    return missing ? name : folder_of(run) / name;
}

/// Whether a SettingsDraft, in any process, still holds this version.
bool is_draft(const fs::path& version) {
    const Descriptor folder{::open(version.c_str(), O_RDONLY | O_CLOEXEC)};
    return folder && ::flock(folder.get(), LOCK_SH | LOCK_NB) != 0;
}

void write_file(const fs::path& path, std::string_view text) {
    const Descriptor file{::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR)};
    // A write that is cut short for lack of space sets no error of its own.
    errno = ENOSPC;
    if (!file || ::write(file.get(), text.data(), text.size()) != std::ssize(text)) {
        fail_with_errno("cannot write " + path.string());
    }
}

std::string read_file(const fs::path& path) {
    std::ifstream file{path, std::ios::binary};
    if (!file) fail_with_errno("cannot read " + path.string());
    return {std::istreambuf_iterator<char>{file}, {}};
}

/// The kernel releases the draft's lock however the reload ends, so this works after `kill -9` too.
void restart_unless_committed(const RunDirectory& run, const fs::path& trial) {
    start_in_background([run, trial] {
        const Descriptor folder{::open(trial.c_str(), O_RDONLY | O_CLOEXEC)};
        ::flock(folder.get(), LOCK_SH);
        if (version_behind(run, "current") == trial) return;
        log::warning("the reload did not finish; restarting with the old modes and maps");
        ::kill(::getpid(), SIGUSR2);
    }).detach();
}

/// The rooms that the previous process left were opened with its version, unless they are older still.
void note_room_versions(const RunDirectory& run, Address process, const fs::path& version) {
    const fs::path previous = version_behind(run, process.name());
    if (previous == version) return;
    if (!previous.empty()) {
        std::error_code no_rooms;
        for (const auto& journal : fs::directory_iterator{run.journals(process), no_rooms}) {
            const fs::path link =
                folder_of(run) / (process.name() + '.' + journal.path().filename().string());
            if (!fs::is_symlink(link)) fs::create_symlink(previous.filename(), link);
        }
    }
    point_link(folder_of(run) / process.name(), version.filename());
}

/// Whether `link` no longer gives a reason to keep its version.
bool is_stale(const RunDirectory& run, const fs::path& link) {
    if (link.filename() == "trial") return !is_draft(link);
    if (!link.has_extension()) return false;
    const auto process = std::ranges::find(all_addresses, link.stem().string(), &Address::name);
    return process == all_addresses.end() ||
           !fs::exists(run.journals(*process) / link.extension().string().substr(1));
}

}  // namespace

bool has_settings(const RunDirectory& run) { return !version_behind(run, "current").empty(); }

Settings current_settings(const RunDirectory& run) {
    // It takes no lock, since `up` must not wait for a process that is frozen.
    const fs::path version = version_behind(run, "current");
    std::istringstream keys{read_file(version / flags_name)};
    return {.config = read_file(version / config_name),
            .flagged_keys = {std::istream_iterator<std::string>{keys}, {}},
            .source = read_file(version / source_name)};
}

MapCache current_maps(const RunDirectory& run, Config config, const Catalog& catalog) {
    MapCache::keep_links_in(config, version_behind(run, "current"));
    return MapCache::share(config, catalog, run.path(), MapCache::Files::read_once);
}

SettingsDraft::SettingsDraft(const RunDirectory& run, const Settings& settings) : run_(run) {
    fs::create_directory(folder_of(run));
    const Descriptor lock = lock_links(run);
    std::string name = folder_of(run) / "version-XXXXXX";
    if (::mkdtemp(name.data()) == nullptr) fail_with_errno("cannot write in " + run.path().string());
    version_ = name;
    lock_ = lock_path(version_);
    write_file(version_ / config_name, settings.config);
    write_file(version_ / flags_name, fmt::format("{}", fmt::join(settings.flagged_keys, "\n")));
    write_file(version_ / source_name, settings.source.string());
}

SettingsDraft::~SettingsDraft() {
    lock_ = {};
    try {
        remove_unused_settings(run_);
    } catch (const std::exception& error) {
        log::warning("cannot free old settings: {}", error.what());
    }
}

MapCache SettingsDraft::prepare_maps(Config config, const Catalog& catalog) const {
    MapCache::keep_links_in(config, version_);
    return MapCache::share(config, catalog, run_.path(), MapCache::Files::reread);
}

void SettingsDraft::begin_trial() const {
    const Descriptor lock = lock_links(run_);
    point_link(folder_of(run_) / "trial", version_.filename());
}

void SettingsDraft::commit() const {
    const Descriptor lock = lock_links(run_);
    point_link(published_config(run_), folder_of(run_).filename() / "current" / config_name);
    point_link(folder_of(run_) / "current", version_.filename());
}

Config join_settings(const RunDirectory& run, Address process,
                     const std::function<Config(const fs::path&)>& read) {
    // This proves that no earlier room process is still opening rooms.
    const Descriptor place = process.role == Role::room ? run.lock(process) : Descriptor{};
    const Descriptor lock = lock_links(run);
    const fs::path trial = version_behind(run, "trial");
    // A gate uses no mode, and its clients would notice a restart.
    const bool is_on_trial = process.role != Role::gate && is_draft(trial);
    const fs::path version = is_on_trial ? trial : version_behind(run, "current");

    Config config = read(is_on_trial ? trial / config_name : published_config(run));
    MapCache::keep_links_in(config, version);
    if (process.role == Role::room) note_room_versions(run, process, version);
    if (is_on_trial) restart_unless_committed(run, trial);
    return config;
}

void leave_settings(const RunDirectory& run, Address process) {
    const Descriptor lock = lock_links(run);
    fs::remove(folder_of(run) / process.name());
}

void remove_unused_settings(const RunDirectory& run) {
    const Descriptor lock = lock_links(run);
    std::vector<fs::path> versions;
    std::set<fs::path> linked;
    for (const fs::directory_entry& entry : fs::directory_iterator{folder_of(run)}) {
        if (!entry.is_symlink()) {
            versions.push_back(entry.path());
        } else if (is_stale(run, entry.path())) {
            fs::remove(entry.path());
        } else {
            linked.insert(version_behind(run, entry.path().filename()));
        }
    }
    const fs::path current = version_behind(run, "current");
    for (const fs::path& version : versions) {
        if (version == current || is_draft(version)) continue;
        // Rooms that were opened with this version need only its maps.
        for (const char* name : {config_name, flags_name, source_name}) fs::remove(version / name);
        if (!linked.contains(version)) fs::remove_all(version);
    }
    MapCache::remove_unlinked(run.path(), versions);
}

}  // namespace ringside
