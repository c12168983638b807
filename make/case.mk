# Included by each case's Makefile: builds that case, and links its program into its folder.

case := $(notdir $(CURDIR))
root_make = $(MAKE) --no-print-directory -C ../..

.PHONY: $(case) run clean

$(case):
	@$(root_make) link CASE=$(case)

run:
	@$(root_make) run CASE=$(case)

clean:
	rm -f $(case)
