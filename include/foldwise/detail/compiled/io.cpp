// The entry points of reading, writing and drawing.
#define FOLDWISE_DEFINING_ENTRY_POINTS
