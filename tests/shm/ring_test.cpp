#include "shm/ring.h"

#include <gtest/gtest.h>

#include <deque>
#include <optional>
#include <random>
#include <thread>

#include "bench/harness/forked.h"
#include "shm/outbox.h"
#include "support/eventually.h"

namespace ringside {
namespace {

using bench::Forked;
using bench::Shared;
using bench::SharedBytes;

/// The number, then a length and a filling that follow from it, so that a torn record shows.
Buffer numbered(std::uint64_t number, std::size_t most_bytes = 200) {
    const std::uint64_t hash = (number + 1) * 0x9e3779b97f4a7c15 >> 32;
    Buffer bytes(sizeof number + hash % (most_bytes - sizeof number + 1), static_cast<std::uint8_t>(hash));
    std::memcpy(bytes.data(), &number, sizeof number);
    return bytes;
}

Buffer copy_of(Bytes bytes) { return {bytes.begin(), bytes.end()}; }

bool put(RingWriter& writer, Bytes bytes) {
    std::uint8_t* out = writer.claim(bytes.size());
    if (out == nullptr) return false;
    std::ranges::copy(bytes, out);
    writer.commit(RecordKind::input, bytes.size());
    return true;
}

std::vector<Buffer> take_all(RingReader& reader) {
    std::vector<Buffer> records;
    reader.refresh();
    while (const auto record = reader.next()) records.push_back(copy_of(record->bytes));
    reader.release();
    return records;
}

/// Does each step to a ring and to a plain queue, and compares them.
class RingBesideQueue {
public:
    RingBesideQueue(unsigned seed, std::size_t capacity, std::size_t largest)
        : random_(seed), memory_(ring_bytes(capacity)), largest_(largest) {}

    void step() {
        const auto dice = random_() % 100;
        if (dice < 35) return write();
        if (dice < 47) return publish();
        if (dice < 57) return refresh();
        if (dice < 88) return read();
        if (dice < 96) return release();
        if (dice < 98) return replace_writer();
        replace_reader();
    }

    [[nodiscard]] std::size_t wraps() const { return released_bytes_ / writer_.capacity(); }
    [[nodiscard]] std::size_t refusals() const { return refusals_; }

private:
    struct Queued {
        RecordKind kind;
        Buffer bytes;
        /// Where the reader found it.
        Bytes in_ring;
    };

    void write() {
        const std::size_t claimed = random_() % (largest_ + 1);
        std::uint8_t* out = writer_.claim(claimed);
        if (out == nullptr) return check_full(claimed);
        std::memset(out, 0xff, claimed);
        if (random_() % 16 == 0) return;

        Buffer bytes(random_() % 4 == 0 ? claimed / 2 : claimed);
        for (auto value = random_(); std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(value++);
        const RecordKind kind = random_() % 2 == 0 ? RecordKind::input : RecordKind::control;
        std::ranges::copy(bytes, out);
        writer_.commit(kind, bytes.size());
        queue_.push_back({kind, std::move(bytes)});
    }

    void check_full(std::size_t claimed) {
        ++refusals_;
        // Besides records, it may hold the padding of one wrap and need that of the next.
        std::size_t needed = record_footprint(claimed) + 2 * record_footprint(largest_);
        for (const Queued& queued : queue_) needed += record_footprint(queued.bytes.size());
        ASSERT_GT(needed, writer_.capacity());
    }

    void publish() {
        const bool had_news = writer_.publish();
        ASSERT_TRUE(had_news || published_ == queue_.size());
        published_ = queue_.size();
    }

    void refresh() {
        visible_ = published_;
        ASSERT_TRUE(reader_.refresh() || read_ == visible_);
    }

    void read() {
        const auto record = reader_.next();
        ASSERT_EQ(reader_.corruptions(), 0U);
        ASSERT_EQ(record.has_value(), read_ < visible_);
        if (!record) return;
        Queued& expected = queue_[read_++];
        ASSERT_EQ(record->kind, expected.kind);
        ASSERT_EQ(copy_of(record->bytes), expected.bytes);
        ASSERT_EQ(reinterpret_cast<std::uintptr_t>(record->bytes.data()) % 8, 0U);
        expected.in_ring = record->bytes;
    }

    void release() {
        for (; read_ > 0; --read_, --visible_, --published_) {
            ASSERT_EQ(copy_of(queue_.front().in_ring), queue_.front().bytes) << "overwritten while held";
            released_bytes_ += record_footprint(queue_.front().bytes.size());
            queue_.pop_front();
        }
        reader_.release();
    }

    void replace_writer() {
        writer_ = RingWriter{memory_.bytes()};
        queue_.resize(published_);
    }

    void replace_reader() {
        reader_ = RingReader{memory_.bytes()};
        read_ = visible_ = 0;
    }

    std::mt19937 random_;
    SharedBytes memory_;
    std::size_t largest_;
    RingWriter writer_{memory_.bytes()};
    RingReader reader_{memory_.bytes()};
    /// All that is committed and not released. The three counts below start at its front.
    std::deque<Queued> queue_;
    std::size_t read_ = 0;
    std::size_t visible_ = 0;
    std::size_t published_ = 0;
    std::size_t released_bytes_ = 0;
    std::size_t refusals_ = 0;
};

TEST(RingProperty, BehavesAsAPlainQueueAcrossWrapsAndRestarts) {
    for (unsigned seed = 0; seed < 24; ++seed) {
        SCOPED_TRACE(seed);
        const std::size_t capacity = std::size_t{256} << seed % 4;
        RingBesideQueue pair{seed, capacity, (capacity / 2 >> seed % 3) - sizeof(RecordHeader)};
        for (int step = 0; step < 20'000; ++step) ASSERT_NO_FATAL_FAILURE(pair.step()) << "step " << step;
        EXPECT_GT(pair.wraps(), 50U);
        EXPECT_GT(pair.refusals(), 50U);
    }
}

class Ring : public testing::Test {
protected:
    static constexpr std::size_t capacity = 4096;

    [[nodiscard]] RingPositions& positions() const {
        return *reinterpret_cast<RingPositions*>(memory.bytes().data());
    }

    void set_first_length(std::uint32_t size) const {
        std::memcpy(memory.bytes().subspan(sizeof(RingPositions)).data(), &size, sizeof size);
    }

    void expect_working() {
        ASSERT_TRUE(put(writer, numbered(7)));
        writer.publish();
        EXPECT_EQ(take_all(reader), std::vector<Buffer>{numbered(7)});
    }

    SharedBytes memory{ring_bytes(capacity)};
    RingWriter writer{memory.bytes()};
    RingReader reader{memory.bytes()};
};

TEST_F(Ring, LargestRecordFitsAnEmptyRingWhereverTheWrapFalls) {
    const Buffer largest(writer.max_record_bytes(), 7);
    for (std::uint64_t start = 0; start < capacity; start += 8) {
        positions().published = positions().released = start;
        writer = RingWriter{memory.bytes()};
        reader = RingReader{memory.bytes()};
        ASSERT_TRUE(put(writer, largest)) << start;
        writer.publish();
        ASSERT_EQ(take_all(reader), std::vector<Buffer>{largest}) << start;
    }
}

TEST_F(Ring, OversizedRecordStopsTheWriterEvenWhereItWouldFit) {
    ASSERT_TRUE(put(writer, {}));
    EXPECT_DEATH(writer.claim(writer.max_record_bytes() + 1), "broken invariant");
}

TEST_F(Ring, FullRingRefusesUntilTheReaderReleases) {
    const Buffer record(64 - sizeof(RecordHeader));
    std::size_t accepted = 0;
    while (put(writer, record)) ++accepted;
    EXPECT_EQ(accepted, capacity / 64);
    writer.publish();

    ASSERT_TRUE(reader.refresh() && reader.next());
    EXPECT_FALSE(put(writer, record));
    reader.release();
    EXPECT_TRUE(put(writer, record));
    EXPECT_FALSE(put(writer, {}));
}

class CorruptLength : public Ring, public testing::WithParamInterface<std::uint32_t> {};

TEST_P(CorruptLength, IsCountedAndSkippedAndTheRingGoesOn) {
    ASSERT_TRUE(put(writer, Buffer(16)));
    writer.publish();
    set_first_length(GetParam());

    EXPECT_TRUE(take_all(reader).empty());
    EXPECT_EQ(reader.corruptions(), 1U);
    expect_working();
}

INSTANTIATE_TEST_SUITE_P(Ring, CorruptLength, testing::Values(17, 4096, 1U << 31, UINT32_MAX));

TEST_F(Ring, ImpossiblePositionYieldsNoRecord) {
    for (const std::uint64_t published : {std::uint64_t{4}, capacity + 8, UINT64_MAX}) {
        positions().published = published;
        RingReader fresh{memory.bytes()};
        ASSERT_TRUE(fresh.refresh());
        EXPECT_FALSE(fresh.next()) << published;
        EXPECT_EQ(fresh.corruptions(), 1U) << published;
    }
}

TEST_F(Ring, MisalignedPositionYieldsNoRecord) {
    positions().released = 4;
    positions().published = 12;
    std::ranges::copy(object_bytes(RecordHeader{0, RecordKind::input}),
                      &memory.bytes()[sizeof(RingPositions) + 4]);

    RingReader fresh{memory.bytes()};

    EXPECT_TRUE(take_all(fresh).empty());
    EXPECT_EQ(fresh.corruptions(), 1U);
}

TEST_F(Ring, RandomBytesNeverLeadTheReaderOutsideTheRing) {
    const auto data = memory.bytes().subspan(sizeof(RingPositions));
    std::size_t records = 0;
    for (unsigned seed = 0; seed < 300; ++seed) {
        std::mt19937 random{seed};
        // Mostly zeros, so that many lengths are small enough to be believed.
        for (std::uint8_t& byte : data) byte = static_cast<std::uint8_t>(random() % 8 == 0 ? random() : 0);
        positions().released = random() / 8 * 8;
        positions().published = positions().released + random() % capacity;
        reader = RingReader{memory.bytes()};
        reader.refresh();
        for (; const auto record = reader.next(); ++records) {
            ASSERT_GE(record->bytes.data(), data.data());
            ASSERT_LE(std::to_address(record->bytes.end()), std::to_address(data.end()));
        }
    }
    EXPECT_GT(records, 0U);
}

class RingBetweenThreads : public Ring {
protected:
    static constexpr std::uint64_t count = 20'000;

    /// Each side is replaced by a fresh one after every `life` records.
    void pass_records(std::uint64_t life) {
        const std::jthread producer{[&](const std::stop_token& stop) { produce(life, stop); }};
        const TimePoint deadline = Clock::now() + 4 * test::patience;
        for (std::uint64_t number = 0; number < count;) {
            ASSERT_LT(Clock::now(), deadline) << "stuck at " << number;
            if (!reader.refresh()) std::this_thread::sleep_for(1us);
            while (const auto record = reader.next()) {
                ASSERT_EQ(copy_of(record->bytes), numbered(number++));
                reader.release();
                if (number % life == 0) reader = RingReader{memory.bytes()};
            }
        }
    }

private:
    void produce(std::uint64_t life, const std::stop_token& stop) {
        for (std::uint64_t number = 0; number < count && !stop.stop_requested();) {
            const bool written = put(writer, numbered(number));
            if (written) ++number;
            if (!written || number % 5 == 0 || number % life == 0) writer.publish();
            if (number % life == 0) writer = RingWriter{memory.bytes()};
            if (!written) std::this_thread::sleep_for(1us);
        }
        writer.publish();
    }
};

TEST_F(RingBetweenThreads, RecordsArriveWholeAndInOrder) { pass_records(count); }

TEST_F(RingBetweenThreads, FreshSidesGoOnWhereTheOldOnesStopped) { pass_records(37); }

/// Two processes on one ring. A record's number is the writer's life and its count within that life.
class KilledRing : public testing::Test {
protected:
    static constexpr unsigned kills = 200;
    static constexpr std::size_t most_bytes = 2000;

    struct Progress {
        /// By the writer's life. `published` is noted after the fact, so the true count may be higher.
        std::array<std::atomic<std::uint32_t>, kills + 1> published;
        std::array<std::atomic<std::uint32_t>, kills + 1> received;
        /// No record below this number may come again.
        std::atomic<std::uint64_t> released_below;
    };

    void write_for_ever(std::uint64_t life) const {
        RingWriter writer{memory.bytes()};
        for (std::uint32_t count = 0;;) {
            const bool written = put(writer, numbered(life << 32 | count, most_bytes));
            if (written && ++count % 3 != 0) continue;
            writer.publish();
            progress->published.at(life) = count;
        }
    }

    /// A fault ends the process, which the test sees.
    void read_for_ever() const {
        RingReader reader{memory.bytes()};
        for (std::uint64_t lowest = progress->released_below;;) {
            reader.refresh();
            while (const auto record = reader.next()) lowest = check(record->bytes, lowest) + 1;
            if (reader.corruptions() != 0) throw Failure{"a corrupt length"};
            reader.release();
            progress->released_below = lowest;
        }
    }

    [[nodiscard]] std::uint64_t check(Bytes record, std::uint64_t lowest) const {
        const auto number = read_object<std::uint64_t>(record);
        if (copy_of(record) != numbered(number, most_bytes)) throw Failure{"a torn record"};
        if (number < lowest) throw Failure{"a record came again, or out of order"};
        const auto count = static_cast<std::uint32_t>(number);
        std::atomic<std::uint32_t>& received = progress->received.at(number >> 32);
        if (count > received) throw Failure{"a record was skipped"};
        if (count == received) ++received;
        return number;
    }

    [[nodiscard]] bool flows(unsigned life) const {
        const std::uint32_t before = progress->received.at(life);
        const TimePoint deadline = Clock::now() + test::patience;
        while (progress->received.at(life) == before && Clock::now() < deadline) {
            std::this_thread::sleep_for(50us);
        }
        return progress->received.at(life) != before;
    }

    SharedBytes memory{ring_bytes(std::size_t{256} * 1024)};
    Shared<Progress> progress;
};

TEST_F(KilledRing, NoRecordIsTornReorderedOrLostOncePublished) {
    std::mt19937 random{1};
    unsigned life = 0;
    const auto write = [&] { write_for_ever(life); };
    const auto read = [&] { read_for_ever(); };
    auto writer = std::make_unique<Forked>(write);
    auto reader = std::make_unique<Forked>(read);
    for (unsigned kill = 0; kill < kills; ++kill) {
        // Some kills follow each other at once, and so hit a process as it starts.
        ASSERT_TRUE(random() % 4 == 0 || flows(life)) << "kill " << kill;
        std::this_thread::sleep_for(random() % 300 * 1us);
        if (random() % 2 == 0) {
            ASSERT_TRUE(writer->kill());
            ++life;
            writer = std::make_unique<Forked>(write);
        } else {
            ASSERT_TRUE(reader->kill());
            reader = std::make_unique<Forked>(read);
        }
    }
    ASSERT_TRUE(flows(life));
    ASSERT_TRUE(reader->kill());
    for (unsigned past = 0; past < life; ++past) {
        EXPECT_GE(progress->received.at(past), progress->published.at(past)) << "life " << past;
    }
}

class OutboxOnRing : public Ring {
protected:
    static constexpr TimePoint soon{1s};
    static constexpr TimePoint later{2s};

    void SetUp() override {
        outbox.publish();
        ASSERT_EQ(take_all(reader).size(), 1U);
    }

    Outbox outbox{memory.bytes()};
};

TEST_F(OutboxOnRing, BacklogKeepsTheOrderOfRecords) {
    std::vector<Buffer> sent;
    std::vector<Buffer> received;
    const auto read = [&] { std::ranges::move(take_all(reader), std::back_inserter(received)); };
    for (std::uint64_t number = 0; number < 1000; ++number) {
        const Bytes bytes = sent.emplace_back(numbered(number));
        outbox.send(RecordKind::control, {bytes.first(3), bytes.subspan(3)}, later);
        if (number % 100 == 0) outbox.publish();
        if (number % 100 == 50) read();
    }
    EXPECT_GT(outbox.backlog(), capacity);

    while (outbox.publish() != never) read();
    read();
    EXPECT_EQ(received, sent);
    EXPECT_EQ(outbox.backlog(), 0U);
}

TEST_F(OutboxOnRing, TrySendDoesNotOvertakeTheBacklog) {
    while (outbox.backlog() == 0) outbox.send(RecordKind::control, {Buffer(100)}, later);
    outbox.publish();
    take_all(reader);

    EXPECT_FALSE(outbox.try_send(RecordKind::input, {}, later));
    EXPECT_EQ(outbox.publish(), TimePoint{}) << "what has waited is urgent";
    EXPECT_TRUE(outbox.try_send(RecordKind::input, {}, later));
}

TEST_F(OutboxOnRing, BacklogIsBounded) {
    const Buffer record(2000);
    for (std::size_t sent = 0; sent < Outbox::max_backlog_bytes + 10 * capacity; sent += record.size()) {
        outbox.send(RecordKind::control, {record}, later);
    }
    EXPECT_LE(outbox.backlog(), Outbox::max_backlog_bytes + record_footprint(record.size()));
}

TEST_F(OutboxOnRing, MostUrgentRecordSaysWhenTheReaderMustLook) {
    for (const TimePoint needed_by : {later, soon, later}) outbox.send(RecordKind::input, {}, needed_by);
    EXPECT_EQ(outbox.publish(), soon);
    EXPECT_EQ(outbox.publish(), never);
}

TEST_F(OutboxOnRing, HalfFullRingIsUrgentHoweverPatientItsRecords) {
    outbox.send(RecordKind::input, {Buffer(capacity / 4)}, later);
    EXPECT_EQ(outbox.publish(), later);
    outbox.send(RecordKind::input, {Buffer(capacity / 4)}, later);
    EXPECT_EQ(outbox.publish(), TimePoint{});
}

}  // namespace
}  // namespace ringside
