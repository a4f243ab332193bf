.PHONY: install-firestorm
install: install-firestorm
install-firestorm:
	mkdir -p "$(DESTDIR)$(PREFIX)/share/blitc/firestorm"
	install -m 644 runtime/firestorm/firestorm_loader.c runtime/firestorm/firestorm_loader.h \
		"$(DESTDIR)$(PREFIX)/share/blitc/firestorm"
