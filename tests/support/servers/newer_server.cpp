// The test server after a change to its scoring game.
#include <ringside/server.h>

#include "support/scoring_game.h"

int main(int argc, char** argv) {
    ringside::Catalog catalog = ringside::standard_catalog();
    catalog.add_game<ringside::test::ScoringGame>("scoring").version = 2;
    return ringside::run(argc, argv, catalog);
}
