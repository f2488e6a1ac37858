#include "support/servers/releases.h"

int main(int argc, char** argv) { return ringside::test::run_release(RINGSIDE_RELEASE, argc, argv); }
