#include <foldwise/foldwise.hpp>

int main() {}
