include ../../make/case.mk
