all = true

with = ["ebs-device-tags"]

findings = []
