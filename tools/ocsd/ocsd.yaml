# SPDX-License-Identifier: GPL-2.0-only
#
# The configuration of ocsd. After a change, which moves no mirror:
#   ocsd --config /etc/ocs/ocsd.yaml --check && systemctl restart ocsd
format: 1

# The service can write only in this folder.
state: /var/lib/ocs/state.db

# Switches with a driver in the kernel, and simulated ones, need no entry. The user ocsd must be
# able to read a password file: give it the group ocsd and the mode 0640.
switches:
#  - {name: ocs0, driver: polatis-scpi, address: 192.0.2.7}
#  - {name: ocs1, driver: calient-tl1, address: 192.0.2.8, user: admin, password-file: ocs1.secret}

# Runs after a slice is created, swapped or deleted, as the user ocsd and in the service's sandbox.
#hook: [/usr/local/bin/tell-scheduler]
