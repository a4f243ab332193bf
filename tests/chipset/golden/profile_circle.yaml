# run: check fill.blit --target {}
extends: profile_circle.yaml
