#pragma once

#include <schema/control_generated.h>

#include "service/service.h"

namespace ringside {

/// Encodes control messages in memory that it reuses.
class ControlEncoder {
public:
    /// Valid until the next call.
    template <class Native>
    Bytes encode(const Native& message) {
        using Table = typename Native::TableType;
        builder_.Clear();
        const auto body = Table::Pack(builder_, &message).Union();
        builder_.Finish(control::CreateEnvelope(builder_, control::MessageTraits<Table>::enum_value, body));
        return {builder_.GetBufferPointer(), builder_.GetSize()};
    }

private:
    flatbuffers::FlatBufferBuilder builder_;
};

class ControlSender {
public:
    explicit ControlSender(Runtime& runtime) : runtime_(runtime) {}

    template <class Native>
    void send(Address to, const Native& message, Duration max_delay = {}) {
        if (!is_muted_) runtime_.send(to, RecordKind::control, {encoder_.encode(message)}, max_delay);
    }

    /// For messages that a client causes, or that will be repeated anyway. Those must not grow a backlog.
    template <class Native>
    bool try_send(Address to, const Native& message, Duration max_delay = {}) {
        return is_muted_ || runtime_.try_send(to, RecordKind::control, {encoder_.encode(message)}, max_delay);
    }

    void mute(bool is_muted) { is_muted_ = is_muted; }

private:
    Runtime& runtime_;
    bool is_muted_ = false;
    ControlEncoder encoder_;
};

/// Null, with a line in the log, when `bytes` is not a control message.
const control::Envelope* verify_control(Bytes bytes);

/// Unpacks the message and passes it to `handle`, if it is one of `Tables`.
template <class... Tables, class Handle>
bool dispatch_control(const control::Envelope& envelope, Handle&& handle) {
    const auto attempt = [&]<class Table>(const Table*) {
        if (envelope.message_type() != control::MessageTraits<Table>::enum_value) return false;
        typename Table::NativeTableType message;
        static_cast<const Table*>(envelope.message())->UnPackTo(&message);
        handle(message);
        return true;
    };
    return (attempt(static_cast<const Tables*>(nullptr)) || ...);
}

template <class... Tables, class Handle>
bool dispatch_control(Bytes bytes, Handle&& handle) {
    const control::Envelope* envelope = verify_control(bytes);
    return envelope != nullptr && dispatch_control<Tables...>(*envelope, handle);
}

}  // namespace ringside
