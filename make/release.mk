# Installing and packaging.
PREFIX ?= /usr/local
ROOT = $(DESTDIR)$(PREFIX)
ARCH = $(shell go env GOARCH)
PACKAGE = piighost-$(VERSION)-$(shell go env GOOS)-$(ARCH)
# A Debian version starts with a digit.
DEB_VERSION = $(if $(filter v%,$(VERSION)),$(VERSION:v%=%),0~git.$(subst -,.,$(VERSION)))

.PHONY: man install uninstall dist check-install

man:
	rm -rf man
	go run ./internal/release/manual man build/completions

install: build runtime
	go run ./internal/release/manual build/man build/completions
	internal/release/licenses.sh build/onnxruntime/onnxruntime > build/THIRD_PARTY_LICENSES
	$(call put,755,bin/piighost,bin)
	$(call put,644,$(RUNTIME),lib/piighost)
	$(call put,644,build/man/*.1,share/man/man1)
	$(call put,644,build/completions/piighost,share/bash-completion/completions)
	$(call put,644,build/completions/_piighost,share/zsh/site-functions)
	$(call put,644,build/completions/piighost.fish,share/fish/vendor_completions.d)
	$(call put,644,README.md CHANGELOG.md LICENSE NOTICE build/THIRD_PARTY_LICENSES,share/doc/piighost)
	$(call put,644,docs/*.*,share/doc/piighost/docs)

put = umask 022 && mkdir -p '$(ROOT)/$(3)' && install -m $(1) $(2) '$(ROOT)/$(3)'

uninstall:
	cd '$(ROOT)' && rm -rf bin/piighost lib/piighost share/doc/piighost share/man/man1/piighost*.1 \
		share/bash-completion/completions/piighost share/zsh/site-functions/_piighost share/fish/vendor_completions.d/piighost.fish

dist:
	rm -rf dist build/package
	mkdir -p dist build/package/deb/DEBIAN
	$(MAKE) install DESTDIR= PREFIX=build/package/$(PACKAGE)
	tar -C build/package --owner=0 --group=0 --sort=name -czf dist/$(PACKAGE).tar.gz $(PACKAGE)
	mv build/package/$(PACKAGE) build/package/deb/usr
	cp LICENSE build/package/deb/usr/share/doc/piighost/copyright
	gzip -9n build/package/deb/usr/share/man/man1/*
	sed -e 's/@VERSION@/$(DEB_VERSION)/' -e 's/@ARCH@/$(ARCH)/' -e "s/@LIBC@/$$(getconf GNU_LIBC_VERSION | cut -d' ' -f2)/" \
		internal/release/control > build/package/deb/DEBIAN/control
	chmod -R go=u-w build/package/deb
	dpkg-deb --root-owner-group -Zgzip --build build/package/deb dist
	cd dist && sha256sum *.tar.gz *.deb > SHA256SUMS

check-install:
	internal/release/check-install.sh
