#include "cluster/host_mailbox.h"

#include "base/log.h"
#include "persist/redis/reply.h"
#include "persist/stores/layout.h"

namespace ringside {
namespace {

constexpr Duration post_retry = 100ms;
constexpr std::size_t full_letter_bytes = std::size_t{128} * 1024;
constexpr std::size_t max_waiting_bytes = std::size_t{32} << 20;
constexpr const char* most_letters = "1024";
constexpr const char* inbox_life_ms = "60000";
constexpr const char* letters_per_read = "64";
/// Within the link's own deadline.
constexpr const char* longest_block_ms = "1000";

std::size_t weight_of(const Parcel& parcel) { return sizeof parcel + parcel.message.size(); }

}  // namespace

void HostMailbox::send(HostId to, Parcel parcel) {
    Channel& channel = channels_[to];
    if (channel.waiting_bytes > max_waiting_bytes) {
        log::error("dropped {} messages for another host, which Redis has not taken", channel.waiting.size());
        channel = {};
    }
    channel.waiting_bytes += weight_of(parcel);
    channel.waiting.push_back(std::move(parcel));
    channel.is_due = true;
}

void HostMailbox::keep_only(const std::function<bool(HostId)>& is_kept) {
    const auto is_dropped = [&](const auto& entry) { return !is_kept(entry.first); };
    std::erase_if(channels_, is_dropped);
    std::erase_if(heard_, is_dropped);
}

void HostMailbox::flush() {
    const TimePoint now = runtime_.now();
    if (read_at_ <= now) read_inbox();
    for (auto& [to, channel] : channels_) {
        if (channel.letter.empty() && channel.is_due) write_letter(channel);
        if (!channel.letter.empty() && channel.send_at <= now) send_letter(to, channel);
    }
}

TimePoint HostMailbox::next_deadline() const {
    TimePoint deadline = read_at_;
    for (const auto& [to, channel] : channels_) {
        if (!channel.letter.empty()) deadline = std::min(deadline, channel.send_at);
    }
    return deadline;
}

void HostMailbox::write_letter(Channel& channel) {
    flatbuffers::FlatBufferBuilder builder;
    std::vector<flatbuffers::Offset<control::Parcel>> parcels;
    for (; !channel.waiting.empty() && builder.GetSize() < full_letter_bytes; channel.waiting.pop_front()) {
        parcels.push_back(control::Parcel::Pack(builder, &channel.waiting.front()));
        channel.waiting_bytes -= weight_of(channel.waiting.front());
    }
    if (channel.last.number++ == 0) channel.last.channel = runtime_.random();
    builder.Finish(control::CreateHostBatchDirect(builder, runtime_.host_id(), channel.last.channel,
                                                  channel.last.number, &parcels));
    channel.letter = text_of(Bytes{builder.GetBufferPointer(), builder.GetSize()});
    channel.is_due = !channel.waiting.empty();
}

void HostMailbox::send_letter(HostId to, Channel& channel) {
    channel.send_at = never;
    redis_.send({"FCALL", library::function("post"), "1", layout::inbox_key(to), channel.letter, most_letters,
                 inbox_life_ms},
                [this, to, sent = channel.last](const redisReply* reply) {
                    const auto found = channels_.find(to);
                    if (found == channels_.end() || found->second.last != sent) return;
                    const bool is_stored = succeeded(reply, "to post a letter to another host");
                    if (is_stored) found->second.letter.clear();
                    found->second.send_at = runtime_.now() + (is_stored ? Duration{} : post_retry);
                });
}

// What has been read is deleted, since a position would not survive a failover that loses the stream's end.
void HostMailbox::read_inbox() {
    read_at_ = never;
    const std::string key = layout::inbox_key(runtime_.host_id());
    const auto read_again = [this](const redisReply* reply) {
        read_at_ =
            runtime_.now() + (succeeded(reply, "to read this host's letters") ? Duration{} : post_retry);
    };
    inbox_.send({"XREAD", "COUNT", letters_per_read, "BLOCK", longest_block_ms, "STREAMS", key, "0"},
                [this, key, read_again](const redisReply* reply) {
                    if (reply == nullptr || reply->elements == 0) return read_again(reply);
                    std::vector<std::string> deletion{"XDEL", key};
                    for (const redisReply* entry : elements_of(*elements_of(*reply->element[0]).back())) {
                        deletion.emplace_back(text_of(*entry->element[0]));
                        read_letter(bytes_of(text_of(*elements_of(*entry->element[1]).back())));
                    }
                    inbox_.send(std::move(deletion), read_again);
                });
}

void HostMailbox::read_letter(Bytes bytes) {
    if (!flatbuffers::Verifier{bytes.data(), bytes.size()}.VerifyBuffer<control::HostBatch>(nullptr))
        return log::error("dropped a malformed letter");
    const auto& letter = *flatbuffers::GetRoot<control::HostBatch>(bytes.data());
    Position& heard = heard_[letter.host()];
    const bool is_same_channel = heard.channel == letter.channel();
    if (is_same_channel && letter.number() <= heard.number) return;
    const bool follows = is_same_channel && letter.number() == heard.number + 1;
    heard = {letter.channel(), letter.number()};
    if (!follows) reader_.on_break(letter.host());
    for (const control::Parcel* packed : *letter.parcels()) {
        Parcel parcel;
        packed->UnPackTo(&parcel);
        reader_.on_parcel(letter.host(), parcel);
    }
}

}  // namespace ringside
