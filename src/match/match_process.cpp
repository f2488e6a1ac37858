#include "match/match.h"
#include "process/process.h"

namespace ringside {

void run_match(const Launch& launch) {
    Process process{launch, Role::match};
    Match match{process, launch.config, launch.catalog};
    process.run(match);
}

}  // namespace ringside
