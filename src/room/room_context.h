#pragma once

#include "base/control.h"
#include "base/frame.h"
#include "shm/fan_out.h"

namespace ringside {

/// The ways out of a room process, shared by its rooms.
struct RoomContext {
    explicit RoomContext(Runtime& process) : runtime(process), control(process), fan_out(process) {}

    Runtime& runtime;
    ControlSender control;
    FanOut fan_out;
    FrameBuilder frames;
};

}  // namespace ringside
