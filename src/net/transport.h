#pragma once

#include <ringside/ids.h>

#include "net/origin.h"

namespace ringside {

/// A gate's byte streams, as its session logic sees them. No call calls back.
class Transport {
public:
    /// Queues bytes to leave in this turn's one send. False when the client has too much unread.
    virtual bool write(ConnectionId connection, Bytes bytes) = 0;
    virtual void set_reading(ConnectionId connection, bool reading) = 0;
    /// Tries for a moment to send what is queued and then `final_frame`. `on_closed` follows.
    virtual void close(ConnectionId connection, Bytes final_frame) = 0;

protected:
    ~Transport() = default;
};

/// A gate's session logic, as its byte streams see it.
class TransportListener {
public:
    /// `none` when there is no place for it: send `refusal` and close.
    virtual ConnectionId on_connected(Origin origin) = 0;
    ConnectionId on_connected() { return on_connected(Origin::loopback); }
    [[nodiscard]] virtual Bytes refusal() const = 0;
    virtual void on_bytes(ConnectionId connection, Bytes bytes) = 0;
    /// Nothing refers to the connection any more, so its slot may be used again.
    virtual void on_closed(ConnectionId connection) = 0;

protected:
    ~TransportListener() = default;
};

}  // namespace ringside
