# For `manage.py shell`: thirty members and three groups.
from django.contrib.auth.models import Group, User

for name in ["Committee", "Instructors", "Race officers"]:
    Group.objects.create(name=name)
for first in ["Grace", "Tom", "Mina", "Lars", "Priya", "Owen"]:
    for last in ["Holt", "Reyes", "Okafor", "Berg", "Nair"]:
        name = f"{first}.{last}".lower()
        User.objects.create_user(name, f"{name}@club.test", first_name=first, last_name=last)
