#include <ringside/server.h>

int main(int argc, char** argv) { return ringside::run(argc, argv, ringside::standard_catalog()); }
