# For `manage.py shell`: the users, pages and other things whose numbers the steps name.
import os

from django.contrib.auth.models import User
from home.models import HomePage
from wagtail.contrib.redirects.models import Redirect
from wagtail.models import Collection
from wagtail.users.models import UserProfile

admin = User.objects.create_superuser("admin", "admin@club.test", os.environ["PASSWORD"], first_name="Ann", last_name="Lee")
User.objects.create_user("ada", "ada@club.test", first_name="Ada", last_name="King")
UserProfile.get_for_user(admin)
home = HomePage.objects.get()
# Numbers 4 to 6.
for title, is_live in [("Tides", True), ("Knots", True), ("Regatta", False)]:
    page = home.add_child(instance=HomePage(title=title, live=False, owner=admin))
    revision = page.save_revision(user=admin, log_action=True)
    if is_live:
        revision.publish(user=admin)
Redirect.add_redirect("/old", "/tides/")
Collection.get_first_root_node().add_child(name="Charts")
