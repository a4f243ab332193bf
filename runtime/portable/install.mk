# bitblt() is installed as a static library, with its header and a pkg-config file.
BITBLT_VERSION := 1.0

$(BUILD)/libbitblt.a: $(BUILD)/portable/bitblt.o
	@rm -f $@
	$(AR) rcs $@ $<

$(BUILD)/portable/bitblt.o: runtime/portable/bitblt.c runtime/portable/bitblt.h
	@mkdir -p $(@D)
	$(CC) -std=c99 -fPIC $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

.PHONY: install-bitblt
install: install-bitblt
install-bitblt: $(BUILD)/libbitblt.a
	mkdir -p "$(DESTDIR)$(PREFIX)/include" "$(DESTDIR)$(PREFIX)/lib/pkgconfig"
	install -m 644 runtime/portable/bitblt.h "$(DESTDIR)$(PREFIX)/include/bitblt.h"
	install -m 644 $< "$(DESTDIR)$(PREFIX)/lib/libbitblt.a"
	printf '%s\n' "prefix=$$(printf %s "$(PREFIX)" | sed 's/ /\\ /g')" '' 'Name: bitblt' \
		'Description: Bit block transfers on one-bit bitmaps' 'Version: $(BITBLT_VERSION)' \
		'Cflags: -I$${prefix}/include' 'Libs: -L$${prefix}/lib -lbitblt' \
		> "$(DESTDIR)$(PREFIX)/lib/pkgconfig/bitblt.pc"
