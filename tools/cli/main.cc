#include "tools/cli/program.h"

int main(int argc, char** argv) { return linkloop::Main(argc, argv); }
