ringside_library(gate SOURCES . auth
    LINKS ringside_net ringside_persist ringside_process OpenSSL::Crypto)
