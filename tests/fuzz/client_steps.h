#pragma once

#include "fuzz/choices.h"

namespace ringside::fuzz {

/// Drives a ClientSession with requests, valid frames from a server, closes and steps of the clock.
void run_client_steps(Choices& choose);

}  // namespace ringside::fuzz
