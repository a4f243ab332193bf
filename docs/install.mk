# Man pages, bash completion, the editor grammar, the manual and the examples.
SHARE = $(DESTDIR)$(PREFIX)/share

.PHONY: install-docs
install: install-docs
install-docs: $(BUILD)/blitc
	mkdir -p "$(SHARE)/man/man1" "$(SHARE)/man/man5" "$(SHARE)/bash-completion/completions" \
		"$(SHARE)/blitc/editors" "$(SHARE)/doc/blitc/docs" "$(SHARE)/doc/blitc/spec"
	sh docs/man/blitc.1.sh $(BUILD)/blitc > "$(SHARE)/man/man1/blitc.1"
	install -m 644 docs/man/blit.5 "$(SHARE)/man/man5"
	install -m 644 docs/completion/blitc.bash "$(SHARE)/bash-completion/completions/blitc"
	install -m 644 docs/editors/*.json "$(SHARE)/blitc/editors"
	install -m 644 docs/*.md "$(SHARE)/doc/blitc/docs"
	install -m 644 spec/*.md "$(SHARE)/doc/blitc/spec"
	cp -R examples "$(SHARE)/doc/blitc"
	cp -R docs/pictures "$(SHARE)/doc/blitc/docs"
