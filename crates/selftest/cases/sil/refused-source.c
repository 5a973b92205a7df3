double y;
void update(void) {
    y = missing + 1;
}
